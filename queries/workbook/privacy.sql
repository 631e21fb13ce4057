-- What outsiders may see. These temporary tables are the one place that decides it.

-- Pseudonyms follow the order in which accounts first asked, so that they stay
-- the same under any filter and say nothing of the real names.
create or replace temp table account_names as
with numbered as (
    select account, min(display_name) as display_name,
        lpad((row_number() over (order by min(first_asked_at), md5(account)))::varchar,
            length((count(*) over ())::varchar)::integer, '0') as number
    from (
        select account, min(asked_at) as first_asked_at from records group by account
        union all
        select distinct account, null from files where outcome <> 'skipped'
    )
    left join (select lower(account) as folded, display_name from accounts) on lower(account) = folded
    group by account
)
select account, display_name, coalesce(display_name, 'Account ' || number) as name,
    if(count(*) over (partition by lower(name)) > 1, name || ' (' || number || ')', name) as shown
from numbered;

-- A turn's searches, claims, pages and mentions can retell its prompt, its
-- personal sources, or an earlier turn of its conversation.
create or replace temp table shown_turns as
with flagged as (
    select record_id, engine, conversation_id, turn_number, asked_at, is_listed, is_personal,
        is_personal or not is_listed and prompt_key is not null as is_private
    from (select *, record_id in (select record_id from personal_sources) as is_personal from labelled_records)
),
first_private as (
    select engine, conversation_id, min(coalesce(turn_number, 0)) as private_number,
        min(coalesce(asked_at, '-infinity')) as private_at
    from flagged
    where is_private and conversation_id is not null
    group by all
)
select record_id, hash(coalesce(conversation_id, record_id)) as conversation,
    is_listed as shows_prompt,
    is_listed and not is_personal and (private_number is null
        or coalesce(turn_number <= private_number or asked_at < private_at, false)) as shows_trace
from flagged
left join first_private using (engine, conversation_id)
semi join records_in_scope using (record_id);

-- A rare site can give a topic away. One that several conversations reached,
-- or a general platform, tells little about any of them.
create or replace temp table shown_domains as
select domain
from (
    select record_id, domain, platform from sources
    union all
    select record_id, unnest(domains), null from queries
)
join shown_turns using (record_id)
where domain is not null and exists (from shown_turns where not shows_trace)
group by domain
having bool_or(shows_trace or platform is not null) or count(distinct conversation) filter (not shows_trace) >= 3
