-- Which turns a query counts. The views read the session's variables, all of
-- which may be unset; docs/sql.md lists them.

-- True unless the variable is set to another value, or to a list without this one.
create or replace macro passes_filter(value, wanted) as
case
    when wanted is null then true
    when typeof(wanted) like '%]' then list_contains(try_cast(wanted as varchar[]), value)
    else value = wanted::varchar
end;

-- A date or time as UTC. A plain cast would drop an offset, and apply the
-- session's time zone to a timestamptz.
create or replace macro as_utc(moment) as
case
    when regexp_matches(moment::varchar, ':[\d.]+ ?[+-][\d:]+$') then make_timestamp(epoch_us(moment::varchar::timestamptz))
    else moment::varchar::timestamp
end;

-- True for the rows that a ranking keeps: all, unless the variable top is set.
create or replace macro is_leading(place) as
coalesce(getvariable('top')::bigint, 0) = 0 or place <= getvariable('top')::bigint;

create or replace view labelled_records as
select
    records.*,
    labels.cohort,
    prompts.topic,
    prompts.needs_fresh,
    coalesce(records.prompt_key, records.record_id) as cluster_id,
    records.engine in ('searxng', 'brave') as is_bare_search,
    if(is_bare_search or records.engine in ('openwebui', 'self-hosted'), records.account, null) as setup,
    prompts.prompt_key is not null as is_listed,
    is_listed or is_bare_search or coalesce(getvariable('all_prompts')::boolean, false)
        or not exists (from prompts) as is_studied,
    coalesce(
        passes_filter(records.account, getvariable('account'))
        and passes_filter(labels.cohort, getvariable('cohort'))
        and passes_filter(records.engine, getvariable('engine'))
        and passes_filter(records.model, getvariable('model'))
        and passes_filter(prompts.topic, getvariable('topic'))
        and (getvariable('since') is null or records.asked_at >= as_utc(getvariable('since')))
        and (getvariable('until') is null or case
            when contains(getvariable('until')::varchar, ':') then records.asked_at <= as_utc(getvariable('until'))
            else records.asked_at < as_utc(getvariable('until')) + interval 1 day
        end),
        false) as passes_filters,
    case replace(coalesce(getvariable('split_by')::varchar, ''), '_', '-')
        when '' then null
        when 'account' then records.account
        when 'cohort' then labels.cohort
        when 'engine' then records.engine
        when 'model' then records.model
        when 'topic' then prompts.topic
        when 'use-case' then records.turn_use_case
        when 'week' then strftime(date_trunc('week', records.asked_at), '%Y-%m-%d')
        when 'month' then strftime(records.asked_at, '%Y-%m')
        else error('split_by must be account, cohort, engine, model, topic, use-case, week or month')
    end as split
from records
left join (select lower(account) as folded, min(cohort) as cohort from accounts group by folded) as labels
    on lower(records.account) = labels.folded
left join prompts on records.prompt_key = prompts.prompt_key;
comment on view labelled_records is 'Every record with its labels, its cluster, and flags that say whether the filters and the prompt list admit it.';
