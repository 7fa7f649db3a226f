package dev.coppice.catalog.repository;

import dev.coppice.catalog.store.Inserts;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Project;
import java.time.Instant;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.ListCrudRepository;

@Table("PROJECT")
record ProjectRow(@Id ProjectId id, String name, Instant created, boolean bucketTaken) {
    interface Repository extends ListCrudRepository<ProjectRow, ProjectId>, Inserts<ProjectRow> {}

    static ProjectRow of(Project project) {
        return new ProjectRow(project.id(), project.name(), project.created(), project.bucketTaken());
    }

    Project toProject() {
        return new Project(id, name, created, bucketTaken);
    }
}
