package dev.coppice.engine.spark;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import org.apache.spark.sql.connect.client.SparkConnectClient;
import org.jspecify.annotations.Nullable;

/** Where a Connect server is. Its text may hold a token, so messages show only the host and the port. */
final class Address {
    private final SparkConnectClient.Configuration configuration;

    Address(String remote) {
        try {
            this.configuration =
                    SparkConnectClient.builder().connectionString(remote).configuration();
        } catch (Exception e) {
            throw CoppiceException.invalid("coppice.spark.remote must be an address such as sc://host:15002");
        }
    }

    SparkConnectClient.Builder client() {
        return new SparkConnectClient.Builder(configuration);
    }

    CoppiceException failure(String what, @Nullable Throwable cause) {
        return new CoppiceException(
                Reason.INTERNAL_ERROR,
                "The Spark cluster at " + configuration.host() + ":" + configuration.port() + " " + what + ".",
                null,
                cause);
    }
}
