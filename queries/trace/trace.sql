-- One row for each of the records $1, in that order, with all that belongs to it.
--
-- list_contains, unlike a join, is tested inside the scan, so the text of other
-- turns is never read.

with turns as (
    select * exclude (prompt_key, parser_version)
    from records
    where list_contains($1, record_id)
),

commands as (
    select record_id, list(struct_pack(*columns(* exclude record_id)) order by position) as queries
    from queries
    where list_contains($1, record_id)
    group by record_id
),

pages as (
    select record_id, list(struct_pack(*columns(* exclude record_id)) order by rank nulls last, page) as sources
    from sources
    where list_contains($1, record_id)
    group by record_id
),

claims as (
    select record_id, list(struct_pack(*columns(* exclude record_id)) order by position) as citations
    from citations
    where list_contains($1, record_id)
    group by record_id
),

personal as (
    select record_id, list(struct_pack(*columns(* exclude record_id)) order by kind) as personal_sources
    from personal_sources
    where list_contains($1, record_id)
    group by record_id
),

shown as (
    select record_id, list(struct_pack(*columns(* exclude record_id)) order by kind, name) as mentions
    from mentions
    where list_contains($1, record_id)
    group by record_id
),

failures as (
    select record_id, list(struct_pack(*columns(* exclude record_id)) order by upstream) as engine_failures
    from engine_failures
    where list_contains($1, record_id)
    group by record_id
),

origins as (
    select record_id, list({'path': path, 'entry': entry, 'shape': shape} order by path, entry, shape) as files
    from record_files
    join files using (file_id)
    where list_contains($1, record_id)
    group by record_id
)

select
    turns.*,
    coalesce(queries, []) as queries,
    coalesce(sources, []) as sources,
    coalesce(citations, []) as citations,
    coalesce(personal_sources, []) as personal_sources,
    coalesce(mentions, []) as mentions,
    coalesce(engine_failures, []) as engine_failures,
    coalesce(files, []) as files
from turns
left join commands using (record_id)
left join pages using (record_id)
left join claims using (record_id)
left join personal using (record_id)
left join shown using (record_id)
left join failures using (record_id)
left join origins using (record_id)
order by list_position($1, record_id);
