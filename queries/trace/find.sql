-- The turns that a person means by the text $1, whose prompt key is $2: those
-- that it names in full or, failing that, in part. At most $3 are listed, but a
-- conversation is never cut.

with candidates as (
    select
        record_id, asked_at, account, engine, model, prompt, conversation_id, turn_number,
        case
            when record_id = lower($1) or lower(message_id) = lower($1) then 1
            when lower(conversation_id) = lower($1) then 2
            when prompt_key = $2 then 3
            when length($1) >= 4 and starts_with(record_id, lower($1)) then 4
            when length($1) >= 8 and starts_with(lower(conversation_id), lower($1)) then 2
            when regexp_matches(prompt, regexp_replace(regexp_escape($1), '\\ ', '[\\s\\pZ]+', 'g'), 'i') then 4
        end as closeness
    from labelled_records
    where passes_filters and closeness is not null
),

matches as (
    select
        *,
        count(*) over () as matches,
        closeness = 2 and min(conversation_id) over () = max(conversation_id) over () as is_conversation
    from candidates
    where closeness = (select min(closeness) from candidates)
)

select record_id, asked_at, account, coalesce(model, engine) as model, prompt, matches, is_conversation
from matches
qualify is_conversation or row_number() over (order by asked_at desc nulls last, record_id) <= $3
order by
    -- A stream does not tell its turn's number, and an export may not tell its time.
    if(is_conversation and count(turn_number) over () = matches, turn_number, null),
    asked_at nulls last, turn_number, record_id;
