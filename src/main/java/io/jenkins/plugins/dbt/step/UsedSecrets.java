package io.jenkins.plugins.dbt.step;

import com.cloudbees.plugins.credentials.Credentials;
import com.cloudbees.plugins.credentials.CredentialsUseListener;
import com.cloudbees.plugins.credentials.common.PasswordCredentials;
import hudson.Extension;
import hudson.ExtensionList;
import hudson.model.Item;
import hudson.model.Node;
import hudson.model.Run;
import hudson.util.Secret;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;

/** Remembers the credentials of each build, since {@code dbtRecord} often stands outside the block that bound them. */
@Extension
public final class UsedSecrets implements CredentialsUseListener {
    /** An entry goes when Jenkins unloads its build. No secret is read before it is needed. */
    private final Map<Run<?, ?>, Set<Credentials>> used = new WeakHashMap<>();

    /** The secret texts and passwords that the build has used since Jenkins started. */
    static List<String> of(Run<?, ?> build) {
        return ExtensionList.lookupSingleton(UsedSecrets.class).usedBy(build).stream()
                .flatMap(UsedSecrets::secretOf)
                .map(Secret::getPlainText)
                .toList();
    }

    private synchronized List<Credentials> usedBy(Run<?, ?> build) {
        return List.copyOf(used.getOrDefault(build, Set.of()));
    }

    private static Stream<Secret> secretOf(Credentials credentials) {
        if (credentials instanceof StringCredentials text) {
            return Stream.of(text.getSecret());
        }
        return credentials instanceof PasswordCredentials login ? Stream.of(login.getPassword()) : Stream.empty();
    }

    @Override
    public synchronized void onUse(Credentials credentials, @SuppressWarnings("rawtypes") Run build) {
        used.computeIfAbsent(build, absent -> new HashSet<>()).add(credentials);
    }

    @Override
    public void onUse(Credentials credentials, Node node) {}

    @Override
    public void onUse(Credentials credentials, Item item) {}
}
