package dev.coppice.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.job.resource.Projects;
import dev.coppice.job.transfer.BucketFiles;
import dev.coppice.model.ProjectId;
import dev.coppice.model.Role;
import dev.coppice.model.User;
import dev.coppice.testing.TestWarehouse;
import dev.coppice.transfer.BucketPath;
import dev.coppice.transfer.Buckets;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A project gets no files that were there before it. */
class ReusedProjectTest {
    private final Team team = new Team();
    private final TestWarehouse warehouse = team.warehouse;
    private final Projects projects = warehouse.get(Projects.class);
    private final BucketFiles files = warehouse.get(BucketFiles.class);
    private final User editor = team.jobUser("editor");
    private final ProjectId id = new ProjectId("reused-" + UUID.randomUUID());
    private final BucketPath bucket = new BucketPath(id.project(), "");

    @AfterEach
    void shutDown() {
        projects.shutDown(User.ADMIN, id);
    }

    @Test
    void theBucketOfOneThatWasShutDownIsLeftToTheAdmins() {
        create();
        files.createFolder(editor, bucket.resolve("secret/"));
        projects.shutDown(User.ADMIN, id);
        create();
        files.createFolder(editor, bucket);
        assertThat(files.list(editor, bucket)).isEmpty();
        BucketPath old = files.buckets(User.ADMIN).stream()
                .map(Buckets.Entry::path)
                .filter(path -> path.bucket().startsWith(id + ".shut-down."))
                .findFirst()
                .orElseThrow();
        assertThat(files.list(User.ADMIN, old))
                .extracting(entry -> entry.path().name())
                .containsExactly("secret");
        Team.assertDenied(() -> files.list(editor, old));
    }

    @Test
    void anAdminsBucketStaysTheirsUntilTheyDeleteIt() {
        files.createFolder(User.ADMIN, bucket.resolve("secret/"));
        create();
        assertThat(files.buckets(editor)).isEmpty();
        Team.assertDenied(() -> files.list(editor, bucket));
        Team.assertDenied(() -> files.delete(editor, bucket));
        projects.shutDown(User.ADMIN, id);
        create();
        assertThat(files.list(User.ADMIN, bucket)).hasSize(1);
        files.delete(User.ADMIN, bucket);
        files.createFolder(editor, bucket);
        assertThat(files.list(editor, bucket)).isEmpty();
    }

    private void create() {
        projects.create(User.ADMIN, id, "");
        team.grant(editor, Role.DATA_EDITOR, id);
    }
}
