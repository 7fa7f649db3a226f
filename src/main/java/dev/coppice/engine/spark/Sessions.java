package dev.coppice.engine.spark;

import org.apache.spark.sql.connect.SparkSession;

/** Opens sessions on a Connect server. */
final class Sessions {
    private Sessions() {}

    static SparkSession open(String remote) {
        SparkSession session = SparkSession.builder().remote(remote).create();
        session.addArtifact(WorkerJar.bytes(), "coppice.jar");
        return session;
    }
}
