package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import java.util.List;
import java.util.Map;

/**
 * Where and how dbt runs on a host. Folders are absolute paths of that host.
 *
 * @param profilesDir null for dbt's default, which looks in the project folder first
 * @param scratchDir a folder outside the checkout that is kept between runs, one for each project folder
 * @param executable {@code dbt}, or a path to it
 * @param secrets masked in everything that leaves the host, as are the values of {@code DBT_ENV_SECRET_*} in env
 */
public record Workspace(
        String projectDir,
        @CheckForNull String profilesDir,
        String scratchDir,
        String executable,
        Map<String, String> env,
        List<String> secrets) {

    public Workspace {
        env = Map.copyOf(env);
        secrets = List.copyOf(secrets);
    }

    /** Leaves out the environment and the secrets. */
    @Override
    public String toString() {
        return "Workspace[" + projectDir + "]";
    }
}
