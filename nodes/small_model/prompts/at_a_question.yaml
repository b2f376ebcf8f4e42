instructions: |
  A customer was asked for a detail. Label what they wrote.
  answer: it gives the detail
  stop: they drop the whole request
  change: it corrects something that they said earlier
  unknown: they cannot give the detail
  question: they only ask something
  private: they ask for something to be forgotten or kept secret
  other: small talk, or another subject
examples:
  "(Asked: What is wrong with it?) The screen stays black.": answer
  "(Asked: What is wrong with it?) Oh, don't bother.": stop
  "(Asked: Which size?) Do you ship abroad?": question
  "(Asked: ご希望の色は？) 青でお願いします。": answer
  "(Asked: What is the serial number?) No idea, I lost the box.": unknown
  "(Asked: Which size?) Sorry, I meant the red one earlier.": change
  "(Asked: 症状を教えてください。) もう結構です。": stop
  "(Asked: Why are you leaving?) I don't need it any more.": answer
  "(Asked: What is wrong with it?) Good morning!": other
  "(Asked: When shall we call?) Could you do noon?": answer
  "(Asked: 会員番号を教えてください。) 手元になくて分かりません。": unknown
  "(Asked: What is wrong with it?) It leaks. Don't note that down.": private
  "(Asked: Which item?) Leave it, I've changed my mind.": stop
  "(Asked: Which item?) I'd also like a copy of my bill.": other
  "(Asked: Which item?) the big one, not the small one": answer
