package dev.coppice.infoschema;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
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

    boolean spansProjects() {
        return this == FOLDER || this == ORGANIZATION;
    }

    /** One for each project that it reaches. */
    Stream<Extent> extents(Extent named) {
        return spansProjects() ? named.inEveryProject() : Stream.of(named);
    }
}
