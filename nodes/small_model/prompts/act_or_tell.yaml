instructions: |
  Does the customer want us to carry something out ("act"), or only to tell them something ("tell")?
examples:
  could you order me a pizza: act
  Can you remind me what my job is?: tell
  Explain how the quiz works.: tell
  ホテルを取っておいて。: act
  おすすめを教えてください。: tell
  Rename my playlist.: act
