# Apache's Spark image with the job, its launcher and the SP1 bridge. From the repository's root:
#   docker build --file submit/Dockerfile --tag shardspark:0.1.0 .
ARG SPARK_IMAGE=apache/spark:4.0.1-scala2.13-java17-ubuntu

FROM nvidia/cuda:12.9.1-devel-ubuntu22.04 AS job
RUN apt-get update \
    && apt-get install --yes --no-install-recommends openjdk-17-jdk-headless maven
WORKDIR /source
COPY . .
RUN mvn --batch-mode -Dquick -Dmaven.test.skip --projects spark-job --also-make package

FROM rust:1.95-bookworm AS bridge
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libprotobuf-dev protobuf-compiler
WORKDIR /source
COPY bridges/common /common
COPY bridges/sp1 .
RUN cargo build --release --locked

FROM ${SPARK_IMAGE}
COPY --from=job /source/spark-job/target/shardspark.jar /opt/shardspark/
COPY --from=bridge /source/target/release/shardspark-sp1 /usr/local/bin/
COPY conf /opt/shardspark/conf
COPY submit/shardspark submit/submit-and-wait /opt/shardspark/submit/

# NVIDIA's container runtime mounts the driver's library for "compute", nvidia-smi for "utility".
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    PATH=/opt/shardspark/submit:$PATH \
    SHARDSPARK_JAR=/opt/shardspark/shardspark.jar

# Both were built on other systems than this one.
RUN shardspark --version && shardspark-sp1 --help
