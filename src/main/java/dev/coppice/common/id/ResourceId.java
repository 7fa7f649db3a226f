package dev.coppice.common.id;

import java.util.Optional;

/** Names a project, a dataset, a table or a routine, whether or not it exists, and leads to its parent. */
public sealed interface ResourceId permits ProjectId, DatasetId, MemberId {

    ProjectId projectId();

    /** What contains it, and passes its grants down to it. */
    Optional<ResourceId> parent();

    /** Whether it is the home of a script's temporary tables, or inside one. */
    default boolean isTemporary() {
        return parent().filter(ResourceId::isTemporary).isPresent();
    }

    /** Whether it is someone's anonymous dataset, or inside one. */
    default boolean isAnonymous() {
        return parent().filter(ResourceId::isAnonymous).isPresent();
    }

    /** Whether its past is kept and audited. Not scripts' temporary tables, anonymous datasets or the sample. */
    default boolean isLasting() {
        return !isTemporary() && !isAnonymous() && !projectId().equals(ProjectId.PUBLIC);
    }

    /** As errors name it: {@code Table p:d.t}. */
    String describe();
}
