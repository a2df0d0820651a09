"""Proves new inputs of a program every ten minutes. Copy this into Airflow 3's folder of DAGs."""

import shlex
from datetime import timedelta

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

SPARK_HOME = "/opt/spark"
SWEEP = [
    "/opt/shardspark/submit/shardspark",
    "sweep",
    "/data/inbox",
    "--elf=/data/program.elf",
    "--mode=compressed",
    "--out=/data/proofs",
    "--master=spark://spark-master:7077",
    "--properties-file=/opt/shardspark/conf/standalone.conf",
]

with DAG(
    dag_id="shardspark_sweep",
    schedule="*/10 * * * *",
    # A sweep takes all that is waiting, so missed and parallel runs would add nothing.
    catchup=False,
    max_active_runs=1,
) as dag:
    BashOperator(
        task_id="sweep",
        bash_command=shlex.join(SWEEP),
        env={"SPARK_HOME": SPARK_HOME},
        append_env=True,
        # A run that is cut short loses only the shards that it was proving.
        execution_timeout=timedelta(hours=6),
    )
