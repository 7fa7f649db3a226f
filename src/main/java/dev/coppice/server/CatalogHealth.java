package dev.coppice.server;

import dev.coppice.catalog.store.Database;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.stereotype.Component;

/** Down while nothing can be stored. The cause is the status's description, which is shown where details are not. */
@Component
final class CatalogHealth implements HealthIndicator {
    private final Database database;

    CatalogHealth(Database database) {
        this.database = database;
    }

    @Override
    public Health health() {
        return Health.status(database.fault()
                        .map(cause -> new Status(Status.DOWN.getCode(), cause))
                        .orElse(Status.UP))
                .build();
    }
}
