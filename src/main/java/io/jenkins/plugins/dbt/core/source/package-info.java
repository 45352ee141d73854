/** What a project's files may read, and so whether dbt's parse of them still holds. All of it runs on the host. */
package io.jenkins.plugins.dbt.core.source;
