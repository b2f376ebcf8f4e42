title: A new way to make contact replaces the old one
checks: update
user: u_001
timezone: Europe/London
turns:
  - say: Please phone me when you need to get in touch.
    at: 2026-05-04 09:00
    expect: {verdict: stored, profile: {contact_method: phone}}
  - say: Stop phoning, use email from now on.
    thread: friday
    at: 2026-05-08 09:00
    expect:
      profile: {contact_method: email}
      history: {contact_method: [phone, email]}
