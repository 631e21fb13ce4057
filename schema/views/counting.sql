-- What counts once, and what counts together.

create or replace view branch_copies as
with repeated as (
    select record_id, engine, message_id, status, has_result_list, turn_use_case
    from records
    where hash(message_id) in (
        select hash(message_id) from records where message_id is not null group by all having count(*) > 1)
)
select record_id
from repeated
left join (
    select record_id, count(*) as pages from sources semi join repeated using (record_id) group by record_id
) using (record_id)
qualify 1 < row_number() over (
    partition by engine, message_id
    order by status = 'complete' desc, has_result_list desc, pages desc nulls last, turn_use_case is null, record_id);
comment on view branch_copies is 'The records that repeat an answer under another conversation, as "Branch in new chat" does. The richest copy is not among them.';

-- Engines show different things, so their rates do not add up. This is the one
-- place that keeps them apart.
create or replace view counted_engines as
select engine
from labelled_records
where passes_filters and is_studied and not is_bare_search
group by engine
qualify getvariable('engine') is not null or getvariable('split_by')::varchar = 'engine'
    or row_number() over (order by engine = 'chatgpt' desc, count(*) desc, engine) = 1;
comment on view counted_engines is 'The engines that were asked for; else ChatGPT; else the engine with the most turns in scope.';
