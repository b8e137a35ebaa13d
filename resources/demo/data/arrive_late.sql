-- What reaches the warehouse after its days were built.
insert into "raw.orders"
select order_id, ordered_at, shop_id, product_id, quantity, status from all_orders where late;

insert into "raw.door_counts" select counted_at, shop_id, people from all_door_counts where late;

update "raw.deliveries" set note = note || '}' where not json_valid(note);
