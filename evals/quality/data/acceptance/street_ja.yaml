title: A street address is replaced by the next, whether it is mine or ours
checks: update
user: u_001
timezone: Asia/Tokyo
turns:
  - say: わが家の住所は松本市深志2-6-1です。
    expect: {profile: {address: 深志}}
  - say: 若葉町3-15に引っ越しました。
    thread: later
    expect: {history: {address: [深志, 若葉町]}}
