package dev.coppice.console.explorer;

import dev.coppice.access.Access;
import dev.coppice.common.Names;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.TableId;
import dev.coppice.console.DottedNames;
import dev.coppice.console.TableKind;
import dev.coppice.console.Visitor;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.Table;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.TableService;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The part of the catalog that the explorer shows: the open nodes' children, or whatever matches a search. */
final class Tree {
    /** How many children a node shows at first, and how many "Show more" adds. */
    private static final int BATCH = 100;

    private final Visitor visitor;
    private final State state;
    private final DatasetService datasets;
    private final TableService tables;

    /**
     * What the browser remembers, by dotted names.
     *
     * @param search folded
     * @param more names a node once for every further batch of its children
     */
    record State(String search, Set<String> open, List<String> more, String selected, Set<String> starred) {}

    /** @param unlisted how many of its children are left out */
    record Node(
            ResourceId id,
            String name,
            String kind,
            String icon,
            boolean leaf,
            boolean open,
            List<Node> children,
            int unlisted) {}

    Tree(Visitor visitor, State state, DatasetService datasets, TableService tables) {
        this.visitor = visitor;
        this.state = state;
        this.datasets = datasets;
        this.tables = tables;
    }

    /** The picked project comes first. */
    List<Node> roots(List<Project> projects) {
        return projects.stream()
                .map(Project::id)
                .sorted(Comparator.comparing(id -> !id.equals(visitor.chosen())))
                .flatMap(id -> branch(id, id.project(), "Project", "project", () -> datasetsOf(id)))
                .toList();
    }

    List<Node> starred() {
        Access access = visitor.access();
        return state.starred.stream()
                .sorted()
                .map(DottedNames::parse)
                .filter(id -> matches(id) && access.snapshot().exists(id) && access.maySee(id))
                .map(id -> id instanceof TableId table
                        ? leaf(access.snapshot().table(table))
                        : new Node(id, ((DatasetId) id).dataset(), "Dataset", "dataset", true, false, List.of(), 0))
                .toList();
    }

    private List<Node> datasetsOf(ProjectId project) {
        return datasets.list(visitor.user(), project).stream()
                .map(Dataset::id)
                .filter(id -> !id.isHidden())
                .flatMap(id -> branch(id, id.dataset(), "Dataset", "dataset", () -> tablesOf(id)))
                .toList();
    }

    private List<Node> tablesOf(DatasetId dataset) {
        return tables.list(visitor.user(), dataset).stream()
                .filter(table -> matches(table.id()))
                .map(Tree::leaf)
                .toList();
    }

    private static Node leaf(Table table) {
        TableKind kind = TableKind.of(table);
        return new Node(table.id(), table.id().table(), kind.label(), kind.icon(), true, false, List.of(), 0);
    }

    /** Nothing, if a search finds nothing in it. */
    private Stream<Node> branch(ResourceId id, String name, String kind, String icon, Supplier<List<Node>> contents) {
        boolean open = !state.search.isEmpty() || state.open.contains(id.toString());
        List<Node> all = open ? contents.get() : List.of();
        if (all.isEmpty() && !matches(id)) {
            return Stream.empty();
        }
        int limit = BATCH * (1 + Collections.frequency(state.more, id.toString()));
        List<Node> listed = IntStream.range(0, all.size())
                .filter(index -> index < limit || (state.selected + ".").startsWith(all.get(index).id + "."))
                .mapToObj(all::get)
                .toList();
        return Stream.of(new Node(id, name, kind, icon, false, open, listed, all.size() - listed.size()));
    }

    /** A search looks in {@code dataset.table}, and in the project's id too once it goes on past that with a dot. */
    private boolean matches(ResourceId id) {
        String project = id.projectId().project();
        String name = Names.fold(id.toString());
        boolean withProject = id instanceof ProjectId || state.search.startsWith(project + ".");
        return (withProject ? name : name.substring(project.length() + 1)).contains(state.search);
    }
}
