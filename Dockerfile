FROM eclipse-temurin:17-jdk AS build
WORKDIR /source
COPY . .
RUN ./mvnw --batch-mode --quiet package -Dmaven.test.skip
RUN java -Djarmode=tools -jar target/coppice.jar extract --destination /opt/coppice

FROM eclipse-temurin:17-jdk
COPY --from=build /opt/coppice /opt/coppice
WORKDIR /opt/coppice
# One start records the class-data archive that speeds up the others.
RUN mkdir training && java -Djava.io.tmpdir=training -XX:ArchiveClassesAtExit=coppice.jsa -Xlog:cds=off \
      -Dspring.context.exit=onRefresh -jar coppice.jar --coppice.ephemeral && rm -r training
RUN install -d -o 10001 /data
USER 10001
ENV SERVER_ADDRESS=0.0.0.0 COPPICE_DATA_DIR=/data
EXPOSE 8080 9060
# The port opens once the seed is in.
HEALTHCHECK --interval=2s --start-period=5m CMD ["bash", "-c", "</dev/tcp/127.0.0.1/8080"]
ENTRYPOINT ["java", "-XX:SharedArchiveFile=coppice.jsa", "-jar", "coppice.jar"]
