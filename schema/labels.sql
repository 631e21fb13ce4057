-- The study's labels. Views join them to the evidence when a query runs,
-- so an edited label file changes all history with no reparse.

create table accounts (
    account varchar not null,
    cohort varchar,
    display_name varchar,
    attributes map(varchar, varchar)
);
comment on table accounts is 'One row per account in the accounts label file.';
comment on column accounts.account is 'The name, as in records.account. Never NULL.';
comment on column accounts.cohort is 'The group that the account is compared in. NULL when not given.';
comment on column accounts.display_name is 'The name to show in the workbook. NULL when not given: a pseudonym is shown.';
comment on column accounts.attributes is 'The file''s further columns by name, as in attributes[''country'']. NULL when there are none.';

create table prompts (
    prompt_key varchar not null,
    prompt varchar not null,
    topic varchar,
    needs_fresh boolean
);
comment on table prompts is 'One row per prompt on the study''s list. Once it has rows, reports count only these prompts.';
comment on column prompts.prompt_key is 'Joins to records.prompt_key. Never NULL.';
comment on column prompts.prompt is 'The prompt as listed. Never NULL.';
comment on column prompts.topic is 'The study''s topic for it. NULL when not given.';
comment on column prompts.needs_fresh is 'Whether a right answer needs current facts. NULL when not given.';

create table brands (
    brand varchar not null,
    aliases varchar[],
    domains varchar[]
);
comment on table brands is 'One row per brand that the study follows.';
comment on column brands.brand is 'The name, matched on word boundaries. Never NULL.';
comment on column brands.aliases is 'Other names to match. NULL when there are none.';
comment on column brands.domains is 'The brand''s own hosts, in lower case and without www.; each covers its subdomains. NULL when there are none.';
