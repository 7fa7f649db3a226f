package dev.coppice.session;

import dev.coppice.common.Progress;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.User;
import org.jspecify.annotations.Nullable;

/** A dry run's session commits only to its own snapshot. Code that must change nothing asks for this type. */
public final class DryRunSession extends Session {
    DryRunSession(Sessions shared, User user, ProjectId project, @Nullable DatasetId defaultDataset, Mode mode) {
        super(shared, user, project, defaultDataset, new Progress(), mode);
    }
}
