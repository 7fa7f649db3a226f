package dev.coppice.job.record;

import dev.coppice.model.ResourceId;

/** What a statement did to the catalog, or which table a job wrote. */
public record Effect(Operation operation, ResourceId target) {

    public enum Operation {
        CREATE,
        REPLACE,
        ALTER,
        DROP,
        SKIP,
        WRITE
    }
}
