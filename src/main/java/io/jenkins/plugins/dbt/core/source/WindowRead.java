package io.jenkins.plugins.dbt.core.source;

import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Workspace;
import java.io.IOException;
import java.io.Serial;
import java.nio.file.Path;

/**
 * Tells whether a project may read where its window starts, from a var or from the environment. Ask it only once the
 * project's packages are installed.
 */
public final class WindowRead implements HostTask<Boolean> {
    @Serial
    private static final long serialVersionUID = 1L;

    private final String projectDir;
    private final SlotVarSearch vars;

    public WindowRead(Workspace workspace, DbtCommand command) {
        projectDir = workspace.projectDir();
        vars = SlotVarSearch.of(workspace, command);
    }

    @Override
    public Boolean run() {
        try {
            for (Path file : ProjectSources.list(Path.of(projectDir))) {
                if (ProjectSources.text(file).contains("DBT_SLOT")) {
                    return true;
                }
            }
            return vars.run();
        } catch (IOException unreadable) {
            return true;
        }
    }
}
