title: A habit is kept, and what is going on just now is not
checks: write
user: u_001
timezone: Asia/Tokyo
turns:
  - say: 休みの日は喫茶店めぐりをしています。
    expect: {verdict: stored}
  - say: 今ちょうど洗濯物を干しています。
    thread: later
    expect: {verdict: discarded, facts: 1}
