package io.jenkins.plugins.dbt.core.invocation;

import java.util.List;

public final class ProfileSecrets {
    private ProfileSecrets() {}
    public static List<String> of(String profilesYaml) { throw new UnsupportedOperationException(); }
}
