name: ticket
version: 1.0
description: Open a ticket for a technical problem.
title: {en: Open a ticket, ja: チケットの作成}

examples:
  - Please open a ticket.
  - Can you raise a ticket for this bug?
  - File a bug ticket with your technical team.
  - It is the same error again, so open a ticket.
  - チケットを作成してください。
  - この不具合のチケットを起票してもらえますか。
  - また同じエラーなので、調査チケットをお願いします。

steps:
  - collect: problem
  - call: open_ticket
    with: {problem: problem}
  - end: ticket_opened
