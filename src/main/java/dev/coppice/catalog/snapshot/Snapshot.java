package dev.coppice.catalog.snapshot;

import com.google.common.collect.Sets;
import dev.coppice.catalog.stream.OpenStreams;
import dev.coppice.catalog.stream.StreamException;
import dev.coppice.catalog.stream.WriteStream;
import dev.coppice.catalog.version.Log;
import dev.coppice.catalog.version.TableHistory;
import dev.coppice.catalog.version.Timeline;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.StreamId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import dev.coppice.metadata.TableVersion;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows the whole catalog as it was at one moment. It never changes, and shares with the next one all that did not. */
public final class Snapshot {
    public static final Snapshot EMPTY = new Snapshot(Map.of(), Map.of(), Map.of());

    final Map<ProjectId, Project> projects;
    final Map<DatasetId, DatasetContents> datasets;
    public final Map<ResourceId, Policy> policies;
    private final Log<Deletion> deletions;
    private final OpenStreams streams;
    private final boolean impliesProjects;

    public Snapshot(
            Map<ProjectId, Project> projects,
            Map<DatasetId, DatasetContents> datasets,
            Map<ResourceId, Policy> policies) {
        this(projects, datasets, policies, Log.empty(), OpenStreams.NONE, false);
    }

    private Snapshot(
            Map<ProjectId, Project> projects,
            Map<DatasetId, DatasetContents> datasets,
            Map<ResourceId, Policy> policies,
            Log<Deletion> deletions,
            OpenStreams streams,
            boolean impliesProjects) {
        this.streams = streams;
        this.deletions = deletions;
        this.impliesProjects = impliesProjects;
        this.projects = projects;
        this.datasets = datasets;
        this.policies = policies;
    }

    /** In the order of their ids, as all the lists here are. */
    public List<Project> projects() {
        return projects.values().stream()
                .sorted(Comparator.comparing(project -> project.id().project()))
                .toList();
    }

    public Optional<Project> findProject(ProjectId id) {
        return Optional.ofNullable(projects.get(id));
    }

    /** Gives an implied project too, which is empty and is in no list. */
    public Project project(ProjectId id) {
        return findProject(id).orElseGet(() -> {
            if (!impliesProjects) {
                throw CoppiceException.notFound(id);
            }
            Names.checkProject(id.project());
            // Nobody made it with a bucket in mind, so a later grant on it must not open one that has its name.
            return new Project(id, id.project(), Instant.EPOCH, true);
        });
    }

    public boolean impliesProjects() {
        return impliesProjects;
    }

    /** @param implied whether every valid project ID can be used without being created */
    public Snapshot implyingProjects(boolean implied) {
        return new Snapshot(projects, datasets, policies, deletions, streams, implied);
    }

    /** Hidden ones too. */
    public List<Dataset> datasets(ProjectId project) {
        return datasets.values().stream()
                .map(DatasetContents::dataset)
                .filter(dataset -> dataset.id().project().equals(project.project()))
                .sorted(Comparator.comparing(dataset -> dataset.id().dataset()))
                .toList();
    }

    public Optional<Dataset> findDataset(DatasetId id) {
        return findContents(id).map(DatasetContents::dataset);
    }

    public Dataset dataset(DatasetId id) {
        return contents(id).dataset();
    }

    public Collection<Table> tables(DatasetId dataset) {
        return contents(dataset).tables().values();
    }

    /** Every table of every project, in no order. */
    public Stream<Table> allTables() {
        return datasets.values().stream().flatMap(contents -> contents.tables().values().stream());
    }

    public Optional<Table> findTable(TableId id) {
        return Optional.ofNullable(datasets.get(id.datasetId()))
                .map(contents -> contents.tables().get(id.table()));
    }

    /** Where there is none, the error names the dataset if that is what is missing. */
    public Table table(TableId id) {
        return Optional.ofNullable(contents(id.datasetId()).tables().get(id.table()))
                .orElseThrow(() -> CoppiceException.notFound(id));
    }

    public Collection<Routine> routines(DatasetId dataset) {
        return contents(dataset).routines().values();
    }

    public Optional<Routine> findRoutine(RoutineId id) {
        return Optional.ofNullable(datasets.get(id.datasetId()))
                .map(contents -> contents.routines().get(id.routine()));
    }

    public Routine routine(RoutineId id) {
        return findRoutine(id).orElseThrow(() -> CoppiceException.notFound(id));
    }

    public boolean exists(ResourceId id) {
        if (id instanceof TableId table) {
            return findTable(table).isPresent();
        }
        if (id instanceof RoutineId routine) {
            return findRoutine(routine).isPresent();
        }
        return id instanceof DatasetId dataset
                ? findContents(dataset).isPresent()
                : projects.containsKey(id.projectId());
    }

    /** Whether any table, dataset or project lets the view read it. */
    public boolean isAuthorized(TableId view) {
        Grant authorization = Grant.toView(view);
        return policies.values().stream().anyMatch(policy -> policy.grants().contains(authorization));
    }

    /** The resource's own policy, without what it inherits. */
    public Policy policy(ResourceId id) {
        return policies.getOrDefault(id, Policy.NONE);
    }

    /** The table's own policy, in which its columns with policy tags are restricted too. */
    public Policy policyWithTags(TableId id) {
        Policy policy = policy(id);
        List<String> tagged =
                findTable(id).map(table -> table.schema().tagged()).orElse(List.of());
        return tagged.isEmpty()
                ? policy
                : policy.withRestrictedColumns(Sets.union(policy.restrictedColumns(), Set.copyOf(tagged)));
    }

    public Map<ResourceId, Policy> policies() {
        return policies;
    }

    public DatasetContents contents(DatasetId id) {
        return findContents(id).orElseThrow(() -> CoppiceException.notFound(id));
    }

    /** An anonymous dataset is always there, so that no query has to create it. It is kept only while it has tables. */
    private Optional<DatasetContents> findContents(DatasetId id) {
        DatasetContents kept = datasets.get(id);
        if (kept != null || !id.isAnonymous() || !(impliesProjects || exists(id.projectId()))) {
            return Optional.ofNullable(kept);
        }
        Instant created = project(id.projectId()).created();
        return Optional.of(DatasetContents.empty(Dataset.anonymous(id).stamped(created)));
    }

    /** Those of every project, in no order. */
    public Collection<DatasetContents> allContents() {
        return datasets.values();
    }

    public Optional<TableVersion> findVersion(TableId id) {
        return findTable(id)
                .map(table -> new TableVersion(table, policyWithTags(id).restrictedColumns()));
    }

    /** The past of a table that is there. */
    public Timeline timeline(TableId id, Instant now) {
        DatasetContents contents = contents(id.datasetId());
        return new Timeline(
                id,
                findVersion(id).orElseThrow(() -> CoppiceException.notFound(id)),
                contents.history(id.table()),
                now.minus(contents.dataset().timeTravelWindow()));
    }

    /** Those of deleted tables too. */
    public Stream<TableHistory> allHistories() {
        return Stream.concat(
                        datasets.values().stream(),
                        deletions.newestFirst().map(entry -> entry.value().contents()))
                .flatMap(contents -> contents.histories().values().stream());
    }

    /** Some may have just left their windows. */
    public Log<Deletion> deletions() {
        return deletions;
    }

    /** Those that can be undone at this moment, newest first. */
    public Stream<Deletion> deletions(Instant now) {
        return deletions.newestFirst().map(Log.Entry::value).filter(each -> !now.isAfter(each.keptUntil()));
    }

    /** Whether the very dataset that it was in is there, and not just another of that name. */
    public boolean hasDatasetOf(Deletion deletion) {
        Dataset then = deletion.contents().dataset();
        return findDataset(then.id())
                .filter(dataset -> dataset.created().equals(then.created()))
                .isPresent();
    }

    /**
     * Has only the policies that guard what was deleted: its own, and today's of what it was in. So whoever makes a new
     * dataset of the same name gains nothing.
     */
    public Snapshot guarding(Deletion deletion) {
        DatasetId dataset = deletion.contents().dataset().id();
        Map<ResourceId, Policy> guards = new HashMap<>(deletion.policies());
        guards.put(dataset.projectId(), policy(dataset.projectId()));
        if (deletion.resource() instanceof TableId && hasDatasetOf(deletion)) {
            guards.put(dataset, policy(dataset));
        }
        return new Snapshot(projects, Map.of(), guards);
    }

    /** Some may have just lost their tables. */
    public OpenStreams streams() {
        return streams;
    }

    public WriteStream stream(StreamId id) {
        return streams.find(id).filter(this::hasTableOf).orElseThrow(() -> StreamException.notFound(id));
    }

    /** The very table, and not just another of its name. */
    public boolean hasTableOf(WriteStream stream) {
        return findTable(stream.id().table().undecorated())
                .filter(table -> table.key().equals(stream.origin().table()))
                .isPresent();
    }

    public Snapshot withStreams(OpenStreams changed) {
        return changed == streams
                ? this
                : new Snapshot(projects, datasets, policies, deletions, changed, impliesProjects);
    }

    public Snapshot withDeletions(Log<Deletion> changed) {
        return changed == deletions
                ? this
                : new Snapshot(projects, datasets, policies, changed, streams, impliesProjects);
    }

    public Snapshot withProject(ProjectId id, @Nullable Project project) {
        return new Snapshot(with(projects, id, project), datasets, policies, deletions, streams, impliesProjects);
    }

    public Snapshot withContents(DatasetId id, @Nullable DatasetContents contents) {
        boolean unused =
                id.isAnonymous() && contents != null && contents.tables().isEmpty();
        return new Snapshot(
                projects, with(datasets, id, unused ? null : contents), policies, deletions, streams, impliesProjects);
    }

    public Snapshot withPolicy(ResourceId id, Policy policy) {
        return policy.equals(policy(id))
                ? this
                : new Snapshot(
                        projects,
                        datasets,
                        with(policies, id, policy.equals(Policy.NONE) ? null : policy),
                        deletions,
                        streams,
                        impliesProjects);
    }

    private static <K, V> Map<K, V> with(Map<K, V> map, K key, @Nullable V value) {
        Map<K, V> copy = new HashMap<>(map);
        copy.compute(key, (same, old) -> value);
        return Collections.unmodifiableMap(copy);
    }
}
