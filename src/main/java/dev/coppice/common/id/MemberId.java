package dev.coppice.common.id;

import java.util.Optional;

/** Names a table or a routine inside a dataset. */
public sealed interface MemberId extends ResourceId permits TableId, RoutineId {

    String project();

    String dataset();

    default DatasetId datasetId() {
        return new DatasetId(project(), dataset());
    }

    @Override
    default ProjectId projectId() {
        return new ProjectId(project());
    }

    @Override
    default Optional<ResourceId> parent() {
        return Optional.of(datasetId());
    }
}
