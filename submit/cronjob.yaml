# Proves new inputs of a program every ten minutes: kubectl apply --filename submit/cronjob.yaml
# The job's pod is Spark's driver, so its log and its exit code are the sweep's. It needs the image
# of submit/Dockerfile, and a ReadWriteMany claim "shardspark-data" that user 185 may write to.
# That volume holds the program. The image has the bridge for SP1.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shardspark
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shardspark
rules:
  - apiGroups: [""]
    resources: [pods, services, configmaps, persistentvolumeclaims]
    verbs: [create, get, list, watch, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shardspark
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shardspark
subjects:
  - kind: ServiceAccount
    name: shardspark
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: shardspark-sweep
spec:
  schedule: "*/10 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # The next run resumes whatever this one leaves.
      backoffLimit: 0
      activeDeadlineSeconds: 21600
      template:
        spec:
          serviceAccountName: shardspark
          restartPolicy: Never
          containers:
            - name: driver
              image: shardspark:0.1.0
              args:
                - shardspark
                - sweep
                - /data/inbox
                - --elf=/data/program.elf
                - --mode=compressed
                - --out=/data/proofs
                - --master=k8s://https://kubernetes.default.svc
                - --properties-file=/opt/shardspark/conf/kubernetes.conf
                - --conf=spark.driver.host=$(POD_IP)
                - --conf=spark.kubernetes.namespace=$(POD_NAMESPACE)
                # The executors then belong to this pod, and are deleted with it.
                - --conf=spark.kubernetes.driver.pod.name=$(POD_NAME)
                - --conf=spark.kubernetes.executor.volumes.persistentVolumeClaim.data.options.claimName=shardspark-data
                - --conf=spark.kubernetes.executor.volumes.persistentVolumeClaim.data.mount.path=/data
              env:
                - name: POD_IP
                  valueFrom: { fieldRef: { fieldPath: status.podIP } }
                - name: POD_NAME
                  valueFrom: { fieldRef: { fieldPath: metadata.name } }
                - name: POD_NAMESPACE
                  valueFrom: { fieldRef: { fieldPath: metadata.namespace } }
              resources:
                requests: { cpu: "1", memory: 2Gi }
              volumeMounts:
                - { name: data, mountPath: /data }
          volumes:
            - name: data
              persistentVolumeClaim: { claimName: shardspark-data }
