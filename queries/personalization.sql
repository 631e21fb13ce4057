-- title: How often do answers draw on personal context, and how do those answers differ?
-- grain: one row per account and kind of personal source
-- order: 160
-- caveat: Not every capture shows personal sources, so the rates are lower bounds. An account that shows none has no kind.
-- caveat: The plain columns are of the same account's answers with no personal source. They answer other prompts,
--   so a difference need not be an effect.
-- empty: No turn in scope ran to its end.
with facts as materialized (
    select record_id, split, account, cluster_id, searched, is_personalized, cited
    from answer_facts
),

kinds as materialized (
    select facts.*, kind, items from facts join personal_sources using (record_id)
),

account_kinds as (
    select accounts.split, accounts.account, kind
    from (select distinct split, account from facts) as accounts
    left join (select distinct split, account, kind from kinds) as used
        on accounts.split is not distinct from used.split and accounts.account = used.account
),

by_prompt as (
    select facts.split, facts.account, account_kinds.kind, facts.cluster_id,
        count(*) as answers, count(kinds.kind) as personalized, sum(items) as items,
        count(kinds.searched) as known, count(*) filter (kinds.searched) as searched,
        count(facts.searched) filter (not facts.is_personalized) as plain_known,
        count(*) filter (facts.searched and not facts.is_personalized) as plain_searched,
        sum(kinds.cited) as cited, count(kinds.cited) as with_cited,
        sum(facts.cited) filter (not facts.is_personalized) as plain_cited,
        count(facts.cited) filter (not facts.is_personalized) as plain_with_cited
    from facts
    join account_kinds on facts.split is not distinct from account_kinds.split and facts.account = account_kinds.account
    left join kinds on facts.record_id = kinds.record_id and account_kinds.kind = kinds.kind
    group by all
)

select
    split, account, kind,
    sum(answers) as answers,
    sum(personalized) as personalized,
    rate(personalized, answers) as personalized_rate,
    rate_low(personalized, answers) as low,
    rate_high(personalized, answers) as high,
    sum(items) as items,
    sum(cited) / nullif(sum(with_cited), 0) as cited_per_answer,
    sum(plain_cited) / nullif(sum(plain_with_cited), 0) as plain_cited_per_answer,
    sum(known) as search_known,
    sum(searched) as searched,
    rate(searched, known) as search_rate,
    rate_low(searched, known) as search_low,
    rate_high(searched, known) as search_high,
    sum(plain_known) as plain_search_known,
    sum(plain_searched) as plain_searched,
    rate(plain_searched, plain_known) as plain_search_rate,
    rate_low(plain_searched, plain_known) as plain_search_low,
    rate_high(plain_searched, plain_known) as plain_search_high
from by_prompt
group by split, account, kind
order by split, account, personalized desc, kind;
