package dev.coppice.model;

import java.util.Optional;

public record DatasetId(String project, String dataset) implements ResourceId {

    public TableId table(String table) {
        return new TableId(project, dataset, table);
    }

    public RoutineId routine(String routine) {
        return new RoutineId(project, dataset, routine);
    }

    public boolean isHidden() {
        return dataset.startsWith("_");
    }

    @Override
    public ProjectId projectId() {
        return new ProjectId(project);
    }

    @Override
    public Optional<ResourceId> parent() {
        return Optional.of(projectId());
    }

    @Override
    public String describe() {
        return "Dataset " + project + ":" + dataset;
    }

    @Override
    public String toString() {
        return project + "." + dataset;
    }
}
