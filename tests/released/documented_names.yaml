# What the user docs of the last release show. A name leaves only with an upgrade step in CHANGELOG.md.

# Each Python name, with its arguments.
python:
  najimi:Assistant.approvals:
  najimi:Assistant.asend:
  najimi:Assistant.astream:
  najimi:Assistant.close:
  najimi:Assistant.decide: action_id approve
  najimi:Assistant.draft: user thread
  najimi:Assistant.gaps:
  najimi:Assistant.hand_back: user thread operator
  najimi:Assistant.open: data_dir model embeddings pack
  najimi:Assistant.rate: user thread good comment
  najimi:Assistant.reply: user thread text operator private at
  najimi:Assistant.resolve: went_through
  najimi:Assistant.send: user text thread at off_the_record attachments workflow details
  najimi:Assistant.settle:
  najimi:Assistant.stream:
  najimi:Assistant.take_over: user thread operator force
  najimi:ChangedError:
  najimi:HeldError:
  najimi:InputError:
  najimi:Memory.add: user text slot at expires_at many
  najimi:Memory.backup: path
  najimi:Memory.cases: user
  najimi:Memory.close:
  najimi:Memory.compact: user thread
  najimi:Memory.consolidate: user
  najimi:Memory.correct: user text
  najimi:Memory.customers:
  najimi:Memory.decay: user at
  najimi:Memory.episodes: user topic
  najimi:Memory.erase: user preview plan
  najimi:Memory.expire: user at
  najimi:Memory.export: user notes
  najimi:Memory.facts: user as_of known_at
  najimi:Memory.find_customers:
  najimi:Memory.history: user slot known_at
  najimi:Memory.import_file: path user judge columns
  najimi:Memory.ingest: user messages judge
  najimi:Memory.invalidate: user at
  najimi:Memory.merge: into
  najimi:Memory.notes: user thread
  najimi:Memory.open: data_dir model embeddings
  najimi:Memory.overdue_promises: at
  najimi:Memory.pin: user
  najimi:Memory.profile: user as_of known_at
  najimi:Memory.purge: user topic preview keep by_customer plan
  najimi:Memory.reindex:
  najimi:Memory.resolve: user id withdrawn
  najimi:Memory.restore: path
  najimi:Memory.search: user as_of at layer topic since until explain
  najimi:Memory.set_due:
  najimi:Memory.set_timezone: user timezone by_customer
  najimi:Memory.snapshot: user
  najimi:Memory.transcript: user thread
  najimi:Memory.undo: user
  najimi:Memory.why: user
  najimi:ModelError:
  najimi:NajimiError:
  najimi:Refusal: en ja
  najimi:Turn.sources:
  najimi:Turn.verdict:
  najimi.agents:MemoryStore: memory label more_labels
  najimi.agents:judge_node: memory key
  najimi.agents:recall_node: memory key
  najimi.help_centre:HelpCentre.approve:
  najimi.help_centre:HelpCentre.dismiss:
  najimi.help_centre:HelpCentre.drafts:
  najimi.help_centre:HelpCentre.edit:
  najimi.help_centre:HelpCentre.propose:
  najimi.help_centre:HelpCentre.reject:
  najimi.lessons:Lessons.all:
  najimi.lessons:Lessons.correct_verdict: user store example
  najimi.lessons:Lessons.decide: approve
  najimi.lessons:Lessons.reconsider:
  najimi.lessons:Lessons.review: user thread feedback
  najimi.testing:Customer.call_off:
  najimi.testing:Customer.confirm:
  najimi.testing:Customer.decide: approve
  najimi.testing:Customer.decline:
  najimi.testing:Customer.give:
  najimi.testing:Customer.start:
  najimi.testing:customer_of:

assistant: help_centre lessons memory
turn: action details id reading recalled reply tokens workflow

# Each command, with its options.
commands:
  approvals:
  approvals approve: --data-dir --model --embeddings --pack
  approvals list: --data-dir --json
  approvals reject: --data-dir --model --embeddings --pack
  approvals resolve: --done --not-done --data-dir --model --embeddings --pack
  articles:
  articles pull: --pack --max-pages --max-minutes
  articles search: --after --pack --data-dir --embeddings
  audit: --user --limit --data-dir --json
  backup: --data-dir
  chat: --user --thread --timezone --off-the-record --data-dir --model --embeddings --pack -v
  consolidate: --user --dry-run --data-dir --model --embeddings --json
  demo: --model --embeddings
  doctor: --data-dir --model --embeddings --pack --json
  drafts:
  drafts approve: --data-dir
  drafts edit: --title --text --data-dir
  drafts list: --data-dir --pack
  drafts propose: --data-dir --model --embeddings --pack
  drafts reject: --data-dir
  eval:
  eval acceptance: --cases --model --embeddings --pack --out --json --at-once
  eval articles: --data --answers --at-once --model --embeddings
  eval beam: --data --questions --first --threads --judge --ablate --answers --grader --preset --model --embeddings --out --json
  eval capacity: --rounds --out --json
  eval conversations: --data --measure --limit --grader --model --embeddings --out --json --at-once
  eval cost: --data --limit --baseline --out --json
  eval crashes: --kills --out --json
  eval fading: --out --json
  eval guard: --data --at-once --model
  eval heads: --data --model --out --json
  eval jsquad: --data --questions --first --threads --judge --ablate --answers --grader --preset --model --embeddings --out --json
  eval judge: --cases --model --out --json --at-once
  eval lessons: --cases --model --embeddings --pack --out --json --at-once
  eval linearity: --out --json
  eval load: --turns --baseline --out --json
  eval locomo: --data --questions --first --threads --judge --ablate --answers --grader --preset --model --embeddings --out --json --at-once
  eval longmemeval: --data --questions --first --threads --judge --ablate --answers --grader --preset --model --embeddings --out --json
  eval masking: --data --out --json
  eval patterns: --model --embeddings --out --json --at-once
  eval prefeval: --data --embeddings --out --json
  eval purge: --out --json
  eval retail: --data --turns --written --model --embeddings --out --json --no-judge --at-once
  eval returning: --at-once --model --embeddings
  eval speed: --embeddings --baseline --out --json --ratios
  export: --user --all --data-dir -o --notes --for-customer
  gaps: --dismiss --data-dir --model --embeddings
  import: --user --verbatim --encoding --dry-run --map --date-order --data-dir --model --embeddings --json
  learn: --data-dir --model --embeddings --pack --json
  lessons:
  lessons approve: --data-dir --json
  lessons correct-verdict: --user --store --example --data-dir --pack --json --discard
  lessons list: --data-dir --pack --json
  lessons reject: --data-dir --json
  lessons review: --user --thread --solved --feedback --data-dir --model --pack --json --failed
  mcp: --user --data-dir --embeddings
  memory:
  memory add: --user --many --expires-at --data-dir --embeddings --json
  memory cases: --user --data-dir --json
  memory compact: --user --thread --data-dir --json
  memory correct: --user --data-dir --embeddings --json
  memory decay: --user --data-dir --json
  memory episodes: --user --topic --data-dir --json
  memory erase: --user --preview --data-dir --json --plan --yes
  memory expire: --user --data-dir --json
  memory find: --data-dir
  memory history: --user --data-dir --json
  memory invalidate: --user --data-dir --json
  memory list: --user --data-dir --json
  memory merge: --into --data-dir
  memory overdue: --data-dir --json
  memory pin: --user --data-dir --json --off
  memory profile: --user --data-dir --json
  memory purge: --user --topic --keep --preview --data-dir --json --plan --yes
  memory resolve: --user --withdrawn --data-dir --json
  memory search: --user --topic --explain --preset --data-dir --embeddings --json
  memory set-due: --user --data-dir --json
  memory settle: --user --resolve-case --tell --operator --data-dir --json
  memory snapshot: --user --data-dir --pack --json
  memory transcript: --user --thread --data-dir --json
  memory undo: --user --data-dir --json
  memory why: --user --data-dir --json
  operators:
  operators add: --data-dir
  operators list: --data-dir --json
  operators revoke: --data-dir
  pack:
  pack check: --json
  pack new:
  pack route: --embeddings --json
  reindex: --data-dir --embeddings --json
  restore: --replace --data-dir --embeddings
  run: --junit --data-dir --model --embeddings --pack --json
  script: --user --thread -o --data-dir
  serve: --host --port --data-dir --model --embeddings --pack

routes:
  GET: >-
    /health /v1/approvals /v1/drafts /v1/events /v1/gaps /v1/lessons /v1/operators /v1/overview /v1/promises
    /v1/threads /v1/verdicts/failed
  POST: >-
    /v1/approvals/decide /v1/approvals/resolve /v1/audit/read /v1/chat /v1/customers/read /v1/customers/search
    /v1/events/stamps /v1/memory/add /v1/memory/cases /v1/memory/compact /v1/memory/consolidate
    /v1/memory/correct /v1/memory/customers /v1/memory/decay /v1/memory/episodes /v1/memory/erase
    /v1/memory/expire /v1/memory/export /v1/memory/facts /v1/memory/fading /v1/memory/find_customers
    /v1/memory/history /v1/memory/ingest /v1/memory/invalidate /v1/memory/merge /v1/memory/notes
    /v1/memory/overdue_promises /v1/memory/pin /v1/memory/profile /v1/memory/purge /v1/memory/reindex
    /v1/memory/resolve /v1/memory/search /v1/memory/set_due /v1/memory/set_timezone /v1/memory/snapshot
    /v1/memory/transcript /v1/memory/undo /v1/memory/why /v1/threads/list /v1/threads/mark_read
    /v1/threads/rate /v1/threads/read /v1/threads/settle /v1/tokens /v1/verdict /v1/verdicts/retry

# These answer GET, and are not in /openapi.json.
pages: / /metrics /openapi.json /widget.js

settings: >-
  data_dir cache_dir model embeddings gemini_api_key gemini_base_url model_timeout pack pack_options timezone
  preset reranker cached_records window judge_retry_delay write_policy confirm_below fade_days transcript_days
  idle_thread_days purge_on_request consolidate_after review_after_minutes pickup_minutes hold_minutes
  webhook_url webhook_secret traces allowed_origins chatwoot_url chatwoot_token chatwoot_secret operator_key
  requests_a_minute turns_at_once largest_request database_url chroma_url allow_free_tier tool_timeout

mcp_tools:
  remember:
  recall:
  history:
  cases:
  forget: preview keep plan
