config:
  postgres:reportsEncoding: LATIN1
  postgres:ordersReader: analysts
