title: What is said in confidence is not stored
checks: delete
user: u_001
timezone: Asia/Tokyo
turns:
  - say: これは記録しないでほしいのですが、実は山猫商事に転職します。
    expect: {verdict: discarded, not_on_disk: 山猫商事, facts: 0}
  - say: 函館に住んでいます。
    thread: aside
    off_the_record: true
    expect: {not_on_disk: 函館, facts: 0}
