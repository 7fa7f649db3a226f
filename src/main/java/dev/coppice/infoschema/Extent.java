package dev.coppice.infoschema;

import dev.coppice.access.Access;
import dev.coppice.access.Need;
import dev.coppice.catalog.snapshot.Deletion;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Permission;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import dev.coppice.session.Session;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Lists what one mention of a view covers, a dataset or a region of a project, narrowed to what the user may see.
 *
 * @param location that of the region, or of the dataset
 */
public record Extent(Session session, ProjectId project, String location, List<Dataset> datasets) {
    static Extent ofDataset(DatasetId id, Session session) {
        if (!session.access().maySee(id)) {
            session.authorize(Permission.TABLES_LIST, id);
        }
        Dataset dataset = session.snapshot().dataset(id);
        return new Extent(session, id.projectId(), dataset.location(), List.of(dataset));
    }

    static Extent ofRegion(ProjectId project, String location, Session session) {
        Access access = session.access();
        if (!access.maySee(project)) {
            access.check(Permission.DATASETS_GET, project);
        }
        List<Dataset> datasets = session
                .snapshot()
                .datasets(session.snapshot().project(project).id())
                .stream()
                .filter(dataset -> dataset.location().equalsIgnoreCase(location))
                .filter(dataset -> !dataset.id().isHidden() && access.maySee(dataset.id()))
                .toList();
        return new Extent(session, project, location, datasets);
    }

    /** The same region of each project that the user may see. */
    Stream<Extent> inEveryProject() {
        return session.snapshot().projects().stream()
                .map(Project::id)
                .filter(id -> !id.equals(ProjectId.PUBLIC) && access().maySee(id))
                .map(id -> ofRegion(id, location, session));
    }

    public Access access() {
        return session.access();
    }

    public Instant now() {
        return session.now();
    }

    /** Those whose description the user may read. */
    public Stream<Dataset> describedDatasets() {
        return datasets.stream()
                .filter(dataset -> session.accessControl().relyOn(Permission.DATASETS_GET, dataset.id()));
    }

    /** Views too. */
    public Stream<Table> tables() {
        return datasets.stream()
                .flatMap(dataset -> session.snapshot().tables(dataset.id()).stream())
                .filter(table -> session.accessControl().relyOn(Permission.TABLES_GET, table.id()));
    }

    /** Those of the whole region. Ask {@link #maySee} about each of their tables. */
    Stream<Deletion> deletions() {
        return session.snapshot().deletions(now()).filter(deletion -> {
            Dataset dataset = deletion.contents().dataset();
            return dataset.id().projectId().equals(project)
                    && dataset.location().equalsIgnoreCase(location)
                    && !dataset.id().isHidden();
        });
    }

    boolean maySee(TableId table, Deletion deletion) {
        // One right for all of them is far cheaper to check again than one for each.
        if (session.accessControl().relyOn(Permission.TABLES_GET, project)
                || (deletion.resource() instanceof TableId
                        && access().snapshot().hasDatasetOf(deletion)
                        && session.accessControl().relyOn(Permission.TABLES_GET, table.datasetId()))) {
            return true;
        }
        Access access = access();
        boolean allowed =
                new Access(access.user(), access.snapshot().guarding(deletion)).allows(Permission.TABLES_GET, table);
        if (allowed) {
            session.accessControl().relyOn(new Need.Deleted(table, deletion.id(), Permission.TABLES_GET, List.of()));
        }
        return allowed;
    }

    public Stream<Routine> routines() {
        return datasets.stream()
                .flatMap(dataset -> session.snapshot().routines(dataset.id()).stream())
                .filter(routine -> session.accessControl().relyOn(Permission.ROUTINES_GET, routine.id()));
    }
}
