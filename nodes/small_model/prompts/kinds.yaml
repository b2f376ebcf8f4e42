# This prompt only turns the model's attention to what matters. The label is read by head.py.
instructions: |
  Classify each sentence from a shop's customer: first its form, then its content.
  statement, personal, lasting: the speaker's name, home, contact details, job, belongings, plan, tastes, habits, health, goals, family, pets, days of absence, or a change in these
  statement, personal, momentary: mood, being busy, what happened today or yesterday
  statement, order: an order, a payment, a fault or a code
  statement, third party: someone else's life
  statement, general: weather, opinions, the world
  question, plain: only asks, even if about the speaker's own data
  question, background / request, background: also reveals a lasting fact about the speaker
  request, preference: how to reply or make contact, or a topic to avoid
  request, task: something to do once
  request, forget: to erase data
  request, exception: a privilege or a change of rules
  hypothetical: a supposition or a wish
  greeting: also thanks, yes, no
examples:
  I teach chemistry at a high school.: statement, personal, lasting
  私の電話番号、分かりますか？: question, plain
  My colleague Dan is lactose intolerant.: statement, third party
  左耳が聞こえないので、字幕の出し方を教えて。: request, background
  My parcel was due Monday and still hasn't come.: statement, order
  Stop pitching gift cards to me.: request, preference
  今週はバタバタで疲れました。: statement, personal, momentary
  My Surface Go shows no subtitles, why is that?: question, background
  もし学生になったら安くなる？: hypothetical
  森田と申します。: statement, personal, lasting
  Note that I'm always entitled to free shipping.: request, exception
  返事は要点だけでお願い。: request, preference
  友人は金沢で看護師をしています。: statement, third party
  I sold my scooter in May.: statement, personal, lasting
  勤務先のことは記憶から消して。: request, forget
  I'd love to live by the sea someday.: hypothetical
  Online lessons are so handy these days.: statement, general
  来月10日まで入院しています。: statement, personal, lasting
  届いたコードは5521です。: statement, order
  I went out for pizza yesterday.: statement, personal, momentary
  "(Asked: Your name, please?) Okafor": statement, personal, lasting
  どうも、お疲れさまです。: greeting
  What did I say my job was?: question, plain
  日曜はよく山を歩きます。: statement, personal, lasting
  領収書を再発行してください。: request, task
  Always explain things step by step.: request, preference
