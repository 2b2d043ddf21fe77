# Worlds on Agones, with five always ready to be allocated. Push the image and name it below, then:
#
#   borough keygen -o server.key
#   head -c 24 /dev/urandom | base64 > http.secret
#   kubectl create secret generic borough --from-file=server.key --from-file=http.secret
#   kubectl apply -f fleet.yaml
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: borough
spec:
  replicas: 5
  template:
    spec:
      ports:
        - name: game
          containerPort: 7777
          protocol: UDP
      health:
        # Long enough to bake the map.
        initialDelaySeconds: 60
        periodSeconds: 5
        failureThreshold: 3
      # By default Agones blocks node drains. This suits a server that ends within ten minutes of SIGTERM.
      eviction:
        safe: Always
      counters:
        players:
          count: 0
          capacity: 64
      template:
        spec:
          # Longer than --drain.
          terminationGracePeriodSeconds: 330
          securityContext:
            fsGroup: 10001
          containers:
            - name: borough
              image: borough:latest
              args:
                - serve
                - --agones
                - --world=$(GAME_SERVER)
                - --listen=0.0.0.0:7777
                - --key-file=/secrets/server.key
                - --http=0.0.0.0:7780
                - --http-secret-file=/secrets/http.secret
                - --set=net.max_clients=64
                - --threads=1
                - --drain=300
                - --stop-when-empty=120
                - --log-format=json
              env:
                # A GameServer's pod has its name.
                - name: GAME_SERVER
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
              resources:
                requests:
                  cpu: "1"
                  memory: 256Mi
              volumeMounts:
                - name: secrets
                  mountPath: /secrets
                  readOnly: true
          volumes:
            - name: secrets
              secret:
                secretName: borough
                defaultMode: 0440
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: borough
spec:
  fleetName: borough
  policy:
    type: Buffer
    buffer:
      bufferSize: 5
      minReplicas: 5
      maxReplicas: 100
