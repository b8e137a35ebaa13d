-- The shops' rows from the day they opened until now. Those that will come late wait in temporary tables.
-- A product of the day, the slot and large primes stands in for chance, so that a date always has the same rows.
create temp table slots as
with recursive
    days(day) as (select '@OPENED@' union all select date(day, '+1 day') from days where day < date('@NOW@')),
    halves(half) as (select 14 union all select half + 1 from halves where half < 37),
    shops(shop_id, size) as (values (1, 1.2), (2, 0.8), (3, 1.0))
select
    datetime(day, (half * 30) || ' minutes') as starts_at,
    cast(julianday(date('@NOW@')) - julianday(day) as integer) as days_ago,
    half,
    shop_id,
    (unixepoch(day) / 86400 * 151 + half * 3 + shop_id) * 7919 % 104729 as chance,
    size
        * case strftime('%w', day) when '6' then 1.6 when '0' then 1.3 when '5' then 1.2 when '1' then 0.8 else 1 end
        * case when half between 15 and 18 then 1.6 when half between 24 and 26 then 1.4 when half > 33 then 0.6 else 1 end
        * (0.9 + unixepoch(day) / 86400 * 7919 % 23 / 100.0) as bustle
from days, halves, shops
where datetime(day, (half * 30 + 30) || ' minutes') <= '@NOW@';

create temp table all_orders as
with turns(turn) as (values (0), (1), (2), (3))
select
    row_number() over (order by starts_at, turn, shop_id) as order_id,
    datetime(starts_at, (turn * 450 + chance % 450) || ' seconds') as ordered_at,
    shop_id,
    1 + (chance * chance + turn * 5) % 104729 % 11 as product_id,
    1 + (chance + turn) % 7 / 5 + (chance % 13 = 0) as quantity,
    iif((chance + turn) % 97 = 0, 'cancelled', 'paid') as status,
    days_ago = 9 or (days_ago = 20 and shop_id = 2) as late
from slots, turns
where turn + chance * chance % 104729 % 100 / 100.0 < bustle;

create table "raw.orders" (
    order_id integer primary key, ordered_at timestamp, shop_id integer, product_id integer, quantity integer,
    status text
);
create index orders_by_time on "raw.orders" (ordered_at);
insert into "raw.orders"
select order_id, ordered_at, shop_id, product_id, quantity, status from all_orders where not late;

create temp table all_door_counts as
select
    starts_at as counted_at,
    shop_id,
    cast(bustle * (6 + chance % 5) as integer) as people,
    days_ago = 5 and half between 22 and 27 as late
from slots;

create table "raw.door_counts" (counted_at timestamp, shop_id integer, people integer);
create index door_counts_by_time on "raw.door_counts" (counted_at);
insert into "raw.door_counts" select counted_at, shop_id, people from all_door_counts where not late;

create table "raw.deliveries" (delivered_at timestamp, shop_id integer, note text);
create index deliveries_by_time on "raw.deliveries" (delivered_at);
insert into "raw.deliveries"
select
    datetime(starts_at, (chance % 30) || ' minutes'),
    shop_id,
    json_object('supplier', iif(half = 14, 'Windmill Flour', 'Meadow Dairy'), 'kilos', cast(bustle * (30 + chance % 20) as integer))
from slots
where half in (14, 16) and strftime('%w', starts_at) != '0';

-- One note is cut short.
update "raw.deliveries" set note = rtrim(note, '}')
where rowid = (select max(rowid) from "raw.deliveries" where delivered_at < date('@NOW@', '-13 days'));
