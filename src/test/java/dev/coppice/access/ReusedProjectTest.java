package dev.coppice.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.bucket.BucketPath;
import dev.coppice.bucket.BucketService;
import dev.coppice.bucket.Buckets;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Role;
import dev.coppice.metadata.User;
import dev.coppice.resource.ProjectService;
import dev.coppice.testing.TestWarehouse;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A project gets no files that were there before it. */
class ReusedProjectTest {
    private final Team team = new Team();
    private final TestWarehouse warehouse = team.warehouse;
    private final ProjectService projects = warehouse.get(ProjectService.class);
    private final BucketService files = warehouse.get(BucketService.class);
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
