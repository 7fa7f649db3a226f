package dev.coppice.common.id;

import java.util.Optional;

/** Names a project, which is the one kind of resource that has no parent. */
public record ProjectId(String project) implements ResourceId {

    /** Holds the sample, and is read-only. */
    public static final ProjectId PUBLIC = new ProjectId("bigquery-public-data");

    public DatasetId dataset(String dataset) {
        return new DatasetId(project, dataset);
    }

    @Override
    public ProjectId projectId() {
        return this;
    }

    @Override
    public Optional<ResourceId> parent() {
        return Optional.empty();
    }

    @Override
    public String describe() {
        return "Project " + project;
    }

    @Override
    public String toString() {
        return project;
    }
}
