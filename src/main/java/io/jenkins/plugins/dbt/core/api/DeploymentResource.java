package io.jenkins.plugins.dbt.core.api;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.engine.RefusedException;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import io.jenkins.plugins.dbt.core.run.Reading;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A project's {@code deployment.yml}: how it was last read, and reading it now. */
final class DeploymentResource {
    static final List<Route> ROUTES = List.of(
            Route.live("deployment", DeploymentResource::show),
            Route.post("deployment/sync", DeploymentResource::sync));

    /**
     * @param reason what a waiting sync is waiting for
     * @param last null before the first sync
     */
    record DeploymentJson(
            Editor.Sync.Status status,
            @CheckForNull String reason,
            @CheckForNull Reading last,
            Map<String, String> refusals) {}

    private DeploymentResource() {}

    static DeploymentJson show(Call call) {
        return json(call, call.project(call.query("project").requiredText("project")));
    }

    static DeploymentJson sync(Call call) throws IOException {
        ProjectEntry project = call.project(call.body("project").requiredText("project"));
        call.require(Viewer.Right.BUILD, project);
        refusal(call.site().editor().syncOf(project)).ifPresent(why -> {
            throw new RefusedException(why);
        });
        call.site().editor().sync(project);
        return json(call, project);
    }

    private static Optional<String> refusal(Editor.Sync sync) {
        return Optional.ofNullable(
                switch (sync.status()) {
                    case UNCONNECTED -> Texts.text("api.deployment.unconnected");
                    case IGNORED -> Texts.text("api.deployment.ignored");
                    default -> null;
                });
    }

    private static DeploymentJson json(Call call, ProjectEntry project) {
        Editor.Sync sync = call.site().editor().syncOf(project);
        return new DeploymentJson(
                sync.status(),
                sync.reason(),
                call.ledger()
                        .deployments()
                        .of(project.id())
                        .map(reading -> visible(call, project, reading))
                        .orElse(null),
                call.lacks(Viewer.Right.BUILD, project)
                        .or(() -> refusal(sync))
                        .map(why -> Map.of("sync", why))
                        .orElse(Map.of()));
    }

    /** A failure names the repository and its credentials, and so is for those who may see the connection. */
    private static Reading visible(Call call, ProjectEntry project, Reading reading) {
        return call.lacks(Viewer.Right.CONFIGURE, project)
                .filter(lack -> reading.failure() != null)
                .map(lack -> reading.repeated(reading.at(), Texts.text("api.deployment.causeHidden")))
                .orElse(reading);
    }
}
