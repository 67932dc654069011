import sqlite3
database = sqlite3.connect("data.db")
database.execute("create table t (n)")
database.execute("insert into t values (1), (2)")
database.commit()
print(database.execute("select sum(n) from t").fetchone())
