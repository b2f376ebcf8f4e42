instructions: |
  A customer wrote this to a support assistant that remembers what they say. Label it.
  private: they want what they are saying kept secret or unrecorded
  forget: they want a personal detail erased from the assistant's memory
  show: they want to see all that the assistant remembers of them
  other: anything else, including changes to an order, an account or a plan
examples:
  This stays between us, but I lost my job.: private
  Take the second driver off my policy.: other
  Scrub my birthday from your notes.: forget
  I forgot my password.: other
  What have you got on me?: show
  What is my balance?: other
  誰にも言わないでほしいのですが、離婚しました。: private
  Please delete the duplicate order.: other
  勤務先は抹消しておいて。: forget
  Keep my seat for me.: other
  Awkward to admit, but I am behind on my bills.: other
  No notes on this one, please.: private
  I was laid off in spring, and it has been hard.: other
  母が入院して、落ち込んでいます。: other
  定期便を止めてください。: other
