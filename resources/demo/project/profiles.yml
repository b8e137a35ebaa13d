corner_shop:
  target: dev
  outputs:
    dev:
      type: sqlite
      path: warehouse.sqlite
      schema: main
      threads: 4
