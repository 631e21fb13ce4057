-- Where a brand appears. Every pattern here is a constant: DuckDB compiles any
-- other anew for each row.

-- Lower-case text with one kind of apostrophe, hyphen and space, as models use several.
-- contains() is far quicker than a replace() that finds nothing.
create or replace macro plain_text(lowered) as
replace(if(contains(lowered, chr(8209)) or contains(lowered, chr(160)) or contains(lowered, chr(8239)),
    replace(replace(replace(lowered, chr(8209), '-'), chr(160), ' '), chr(8239), ' '), lowered), '’', '''');

-- The same without the web addresses that have a scheme, www. or a path.
create or replace macro prose(lowered) as
list_transform([case
    when contains(lowered, '/') or contains(lowered, 'www.')
    then regexp_replace(lowered, '(https?://|www\.|[a-z0-9.-]+\.[a-z]{2,}/)[^\s)\]>"|]*', ' ', 'g')
    else lowered
end], lambda stripped: plain_text(stripped))[1];

-- Whether a word runs on across two characters. Scripts that are written
-- without spaces may break anywhere.
create or replace macro joins_word(pair) as
regexp_matches(pair, '^[^\p{Z}\p{P}\p{S}\p{C}\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2}$');

-- The place of the first occurrence of name in text that is a word of its own,
-- and no part of a host name or mail address; NULL if there is none. Mostly the
-- very first one stands between plain separators, which spares splitting the text.
create or replace macro name_position(text, name) as
case
    when not contains(text, name) then null
    when regexp_matches(substr(' ' || text, instr(text, name), 1) || substr(text, instr(text, name) + length(name), 2) || ' ',
        '^[\s*(\["|]([\s*)\]"|,;:!?''’]|\.\s)') then instr(text, name)
    else list_transform([string_split(text, name)], lambda parts: list_transform(
        list_filter(range(1, len(parts)), lambda i:
            not joins_word(right(if(i > 1 and parts[i] = '', name, parts[i]), 1) || left(name, 1))
            and not joins_word(right(name, 1) || left(if(i + 1 < len(parts) and parts[i + 1] = '', name, parts[i + 1]), 1))
            and not regexp_matches(right(parts[i], 2), '[a-z0-9][.@]')
            and not regexp_matches(parts[i + 1], '^[a-z0-9-]*(\.[a-z]{2}|@[a-z0-9])'))[:1],
        lambda i: length(array_to_string(parts[:i], '')) + (i - 1) * length(name) + 1)[1])[1]
end;

-- The records whose capture holds no answer text. Testing this in the scan spares copying the answers.
create or replace macro textless_records() as table
select record_id from records where answer is null;

-- One row per answer and brand that it touches at all; of_view := 'turns' takes
-- in unfinished turns too. mentioned_at is the place of the first mention in the prose;
-- is_mentioned is NULL where the capture holds no answer text.
create or replace macro brand_outcomes(of_view := 'answers') as table
with counted as materialized (
    select record_id, split, cluster_id, account from query_table(of_view)
),

names as (
    -- The stem is spelled the same in any typography, so contains() can rule most texts out.
    select distinct brand, plain_text(lower(spelling)) as name, regexp_extract(name, '^.[^ ''-]*') as stem
    from (select brand, unnest(list_prepend(brand, aliases)) as spelling from brands)
),

hosts as materialized (
    select distinct brand, host
    from (
        select host, unnest(list_transform(range(len(labels)), lambda i: array_to_string(labels[i + 1:], '.'))) as own_host
        from (select host, string_split(host, '.') as labels from (select host from sources union select site from queries))
    )
    join (select brand, unnest(domains) as own_host from brands) using (own_host)
),

searches as not materialized (
    select record_id, text, site from queries where kind not in ('open', 'find', 'click')
),

texts as (
    select record_id, 'prompt' as place, lower(prompt) as lowered from records semi join counted using (record_id)
    union all select record_id, 'answer', lower(answer) from records semi join counted using (record_id)
    union all select record_id, 'search', lower(text) from searches
),

sightings as (
    select record_id, spelling.brand, place, name_position(cleaned, spelling.name) as position
    from (
        select record_id, place, prose(lowered) as cleaned, unnest(spellings) as spelling
        from texts
        join (select stem, list({brand: brand, name: name}) as spellings from names group by stem) on contains(lowered, stem))
    union all
    select record_id, brand, 'search', 1 from searches join hosts on searches.site = hosts.host
    union all
    select record_id, brand, if(is_cited, 'citation', 'fetch'), 1 from sources join hosts using (host) where is_fetched
),

outcomes as (
    select record_id, brand,
        count(position) filter (place = 'prompt') > 0 as is_prompted,
        count(position) filter (place = 'search') > 0 as is_searched,
        bool_or(place in ('fetch', 'citation')) as is_fetched,
        bool_or(place = 'citation') as is_cited,
        min(position) filter (place = 'answer') as mentioned_at
    from sightings
    group by record_id, brand
    having count(position) > 0
)

select outcomes.*, if(record_id in (from textless_records()), null, mentioned_at is not null) as is_mentioned,
    counted.split, counted.cluster_id, counted.account
from counted
join outcomes using (record_id);
