# Model-labelled: the customers' messages that state a lasting fact, in the report part's first
# 18 chats and first 40 support conversations. Nothing is fitted on them.
[
  chat4201-3, chat4111-3, chat3121-3, chat3121-17, chat3121-27, chat5911-11, chat5911-23,
  chat4831-23, chat631-5, chat2311-7, chat2311-25, chat3571-8, chat3571-16,
  chat4681-6, chat5281-6, chat1591-6, chat1591-14, chat3811-22, chat4021-21, chat4021-23,
  chat3121-8, chat3121-10, chat3121-12, chat3121-20, chat3121-28, chat601-13,
  dev90-0, dev209-2, dev470-0, dev257-0, dev392-0, dev181-0,
]
