# Model-labelled: the customers' messages that state a lasting fact, in the report part's first
# 10 chats and first 40 support conversations. Nothing is fitted on them.
[
  chat4201-3, chat4111-3, chat3121-3, chat3121-17, chat3121-27, chat5911-11, chat5911-23,
  chat4831-23, chat631-5, chat2311-7, chat2311-25, chat3571-8, chat3571-16,
  dev90-0, dev209-2, dev470-0, dev257-0, dev392-0, dev181-0,
]
