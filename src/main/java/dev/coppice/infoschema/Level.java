package dev.coppice.infoschema;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Says how far a view reaches, by the end of its name. A server is one organization, with no folders in it. */
enum Level {
    USER,
    PROJECT,
    FOLDER,
    ORGANIZATION;

    /** A view at each of these levels. That of the project also goes by the bare name. */
    static List<MetadataView<?>> views(String name, BiFunction<String, Level, MetadataView<?>> view, Level... levels) {
        return Stream.<MetadataView<?>>concat(
                        Stream.of(view.apply(name, PROJECT)),
                        Arrays.stream(levels).map(level -> view.apply(name + "_BY_" + level, level)))
                .toList();
    }

    /** For what belongs to no user. */
    static List<MetadataView<?>> projectAndAbove(String name, BiFunction<String, Level, MetadataView<?>> view) {
        return views(name, view, PROJECT, FOLDER, ORGANIZATION);
    }

    boolean spansProjects() {
        return this == FOLDER || this == ORGANIZATION;
    }

    /** The rows of each project that it reaches. A flatMap would hold all of a project's at once. */
    <T> Stream<T> rows(Extent named, Function<Extent, Stream<T>> ofProject) {
        Stream<Extent> projects = spansProjects() ? named.inEveryProject() : Stream.of(named);
        return Streams.stream(Iterators.concat(
                projects.map(extent -> ofProject.apply(extent).iterator()).iterator()));
    }
}
