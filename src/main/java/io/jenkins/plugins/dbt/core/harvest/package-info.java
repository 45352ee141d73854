/** dbt's artifacts on their way from the host to the controller. */
package io.jenkins.plugins.dbt.core.harvest;
